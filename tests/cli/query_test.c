/* The answers of `tuff query`. */
#include <stdio.h>

#include "cli/shell.h"

SANDBOXED(query);

/** Two lines that lay a floor with its top at y = 0. */
#define FLOOR "{'op':'type','id':1}\n{'op':'fill','from':[0,-1,0],'to':[7,-1,7],'id':1}\n"

static void expect_answers(const char *arguments, const char *lines, const char *answers) {
    ending run = query(arguments, lines);
    cr_expect_str_eq(run.out, answers, "got:\n%s", run.out);
    cr_expect_eq(run.status, strstr(answers, "'error'") != NULL, "%s", run.err);
}

Test(query, the_manual_shows_true_answers) {
    /* In its transcripts, "> " marks input and "< " an answer. */
    ending run = shell("sed -n 's/^< //p' '%s' >want; sed -n 's/^> //p' '%s' | tuff query >got; "
                       "test -s want && diff want got",
                       DOCS_FOLDER "/command.md", DOCS_FOLDER "/command.md");
    cr_expect_eq(run.status, 0, "%s", run.out);
}

Test(query, capsules_and_turned_boxes_share_a_batch_with_the_other_colliders) {
    expect_answers("",
                   FLOOR
                   "{'op':'overlap','at':[2,0.5,2],'half':[1,0.25,0.25],'rotation':[0,0,1,1]}\n"
                   "{'op':'overlap','at':[2,0.5,2],'half':[1,0.25,0.25]}\n"
                   "{'op':'overlap','at':[2,0.5,2],'radius':0.25,'axis':[0,0.5,0]}\n"
                   "{'op':'overlap','at':[2,0.5,2],'radius':0.25}\n"
                   "{'op':'contacts','at':[1.5,0.5,1.5],'radius':0.25,'axis':[1,1,0]}\n",
                   "{'line':3,'hit':true}\n"
                   "{'line':4,'hit':false}\n"
                   "{'line':5,'hit':true}\n"
                   "{'line':6,'hit':false}\n"
                   "{'line':7,'cells':[[0,-1,1],[1,-1,1]],'bodies':[]}\n");
}

Test(query, blocks_answer_every_kind_of_question) {
    expect_answers("",
                   FLOOR
                   "{'op':'point','at':[1,-0.5,1]}\n"
                   "{'op':'overlap','at':[1,0.5,1],'half':[0.5,0.5,0.5]}\n"
                   "{'op':'overlap','at':[1,0.5,1],'radius':0.75}\n"
                   "{'op':'contacts','at':[1,0,1.5],'half':[0.25,0.25,0.25]}\n"
                   "{'op':'ray','at':[1.5,4,2.5],'dir':[0,-2,0],'length':9}\n"
                   "{'op':'ray','at':[1.5,4,2.5],'dir':[0,1,0],'length':9}\n"
                   "{'op':'cast','at':[1.5,4,2.5],'dir':[0,-1,0],'length':9,'half':[0.25,1,0.25]}\n"
                   "{'op':'cast','at':[1.5,-0.5,2.5],'dir':[0,-1,0],'length':9,'radius':0.25}\n"
                   "{'op':'occlusion','at':[1,1,1],'to':[2,-3,2]}\n"
                   "{'op':'unstick','at':[3.5,0.25,3.5],'half':[0.5,0.5,0.5],'limit':1}\n"
                   "{'op':'shape_points','bytecode':'08 03','points':[[0,0,0],[1,1,1]]}\n"
                   "{'op':'shape_points','bytecode':'0803','points':[]}\n"
                   "{'op':'info'}\n",
                   "{'line':3,'hit':true}\n"
                   "{'line':4,'hit':false}\n"
                   "{'line':5,'hit':true}\n"
                   "{'line':6,'cells':[[0,-1,1],[1,-1,1]],'bodies':[]}\n"
                   "{'line':7,'hit':true,'distance':4,'normal':[0,1,0],'cell':[1,-1,2],'id':1}\n"
                   "{'line':8,'hit':false,'distance':9,'normal':[0,0,0]}\n"
                   "{'line':9,'hit':true,'distance':3,'normal':[0,1,0],'cell':[1,-1,2],'id':1}\n"
                   "{'line':10,'hit':true,'distance':0,'normal':[0,0,0],'cell':[1,-1,2],'id':1,'"
                   "inside':true}\n"
                   "{'line':11,'hit':true}\n"
                   "{'line':12,'at':[3.5,0.5,3.5]}\n"
                   "{'line':13,'hits':[true,true]}\n"
                   "{'line':14,'hits':[]}\n"
                   "{'line':15,'solid_cells':64,'chunks':1}\n");
}

Test(query, distances_and_piercing_rays_name_what_they_meet) {
    expect_answers(
        "",
        FLOOR
        "{'op':'body','name':'bat','at':[1.5,3,2.5],'half':[0.5,0.5,0.5]}\n"
        "{'op':'distance','at':[1.5,1,2.5],'limit':4}\n"
        "{'op':'distance','at':[1.5,3,2.5],'limit':4}\n"
        "{'op':'distance','at':[1.5,3,2.5],'limit':2,'ignore':'bat'}\n"
        "{'op':'pierce','at':[1.5,4,2.5],'dir':[0,-1,0],'length':4.5}\n"
        "{'op':'pierce','at':[0.75,4,2.5],'dir':[0,-1,0],'length':9,'margin':0.5,'max_hits':1}\n"
        "{'op':'pierce','at':[1.5,4,2.5],'dir':[0,1,0],'length':9}\n",
        "{'line':4,'hit':true,'distance':1,'point':[1.5,0,2.5],'cell':[1,-1,2],'id':1}\n"
        "{'line':5,'hit':true,'distance':0,'point':[1.5,3,2.5],'body':'bat','inside':true}\n"
        "{'line':6,'hit':false,'distance':2}\n"
        "{'line':7,'hit':true,'distances':[0.5,4],'exits':[1.5,4.5],'cells':[[1,-1,2]],'bodies':['"
        "bat']}\n"
        "{'line':8,'hit':true,'distances':[0],'exits':[2],'cells':[],'bodies':['bat']}\n"
        "{'line':9,'hit':false,'distances':[],'exits':[],'cells':[],'bodies':[]}\n");
}

Test(query, bodies_are_named_in_answers_and_filters) {
    expect_answers("",
                   "{'op':'body','name':'crate','at':[0,0,0],'half':[1,1,1],'kind':'solid'}\n"
                   "{'op':'body','name':'zone','at':[0,1,0],'half':[1,1,1],'kind':'area'}\n"
                   "{'op':'pairs'}\n"
                   "{'op':'ray','at':[0,5,0],'dir':[0,-1,0],'length':9}\n"
                   "{'op':'ray','at':[0,5,0],'dir':[0,-1,0],'length':9,'sensors':true}\n"
                   "{'op':'point','at':[0,0,0],'ignore':'crate'}\n"
                   "{'op':'contacts','at':[0,0,0],'half':[0.5,0.5,0.5]}\n"
                   "{'op':'move','at':[0,3,0],'half':[0.5,0.5,0.5],'by':[0,-4,0]}\n",
                   "{'line':3,'pairs':[['crate','zone']]}\n"
                   "{'line':4,'hit':true,'distance':4,'normal':[0,1,0],'body':'crate'}\n"
                   "{'line':5,'hit':true,'distance':3,'normal':[0,1,0],'body':'zone'}\n"
                   "{'line':6,'hit':false}\n"
                   "{'line':7,'cells':[],'bodies':['crate']}\n"
                   "{'line':8,'at':[0,1.5,0],'grounded':true,'support_body':'crate'}\n");
}

Test(query, each_row_of_a_batch_keeps_its_own_filter_and_repeat) {
    expect_answers(
        "",
        FLOOR "{'op':'point','at':[1,-1,1],'mask':'[32]'}\n"
              "{'op':'point','at':[1,-1,1],'layers':'only(32)'}\n"
              "{'op':'point','at':[1,-1,1],'layers':'only(1)'}\n"
              "{'op':'move','at':[0.5,0.25,0.5],'half':[0.25,0.25,0.25],'by':[1,-1,0],'repeat':3}\n"
              "{'op':'move','at':[0.5,0.25,0.5],'half':[0.25,0.25,0.25],'by':[1,-1,0],'repeat':3,'"
              "mask':'all'}\n"
              "{'op':'move','at':[0.5,0.25,0.5],'half':[0.25,0.25,0.25],'by':[1,-1,0]}\n",
        "{'line':3,'hit':false}\n{'line':4,'hit':true}\n{'line':5,'hit':false}\n"
        "{'line':6,'at':[3.5,0.25,0.5],'grounded':true,'support':[3,-1,0]}\n"
        "{'line':7,'at':[3.5,-2.75,0.5]}\n"
        "{'line':8,'at':[1.5,0.25,0.5],'grounded':true,'support':[1,-1,0]}\n");
}

Test(query, a_question_does_not_see_a_later_edit) {
    expect_answers("",
                   FLOOR "{'op':'point','at':[1,-1,1]}\n"
                         "{'op':'fill','from':[1,-1,1],'to':[1,-1,1],'id':0}\n"
                         "{'op':'point','at':[1,-1,1]}\n",
                   "{'line':3,'hit':true}\n{'line':5,'hit':false}\n");
}

Test(query, far_cells_are_exact_and_any_direction_will_do) {
    expect_answers(
        "",
        "{'op':'type','id':1}\n"
        "{'op':'fill','from':[-9000000001,0,0],'to':[-9000000001,0,0],'id':1}\n"
        "{'op':'ray','at':[-9000000003.5,0.5,0.5],'dir':[1e300,0,0],'length':4}\n"
        "{'op':'ray','at':[-9000000003.5,0.5,0.5],'dir':[5e-324,0,0],'length':4}\n"
        "{'op':'move','at':[1234567.0000152588,9,9],'half':[0,0,0],'by':[0,1,0]}\n",
        "{'line':3,'hit':true,'distance':2.5,'normal':[-1,0,0],'cell':[-9000000001,0,0],'id':1}\n"
        "{'line':4,'hit':true,'distance':2.5,'normal':[-1,0,0],'cell':[-9000000001,0,0],'id':1}\n"
        "{'line':5,'at':[1234567.0000152588,10,9]}\n");
}

Test(query, names_stay_text) {
    expect_answers(
        "",
        "{'op':'body','name':'a\\'},\\\\\\n\xC3\xA9\\u2028','at':[0,0,0],'half':[1,1,1]}\n"
        "{'op':'body','name':'%s\\ud83d\\ude00','at':[0,0,0],'half':[1,1,1]}\n"
        "{'op':'pairs'}\n",
        "{'line':3,'pairs':[['a\\'},\\\\\\u000a\xC3\xA9\\u2028','%s\xF0\x9F\x98\x80']]}\n");
}

Test(query, a_loaded_world_takes_new_types_and_fills) {
    write_cube_model("cube.vox", 2);
    expect_answers("cube.vox",
                   "{'op':'type','id':7,'boxes':[[0,0,0,1,0.5,1]]}\n"
                   "{'op':'fill','from':[5,0,5],'to':[5,0,5],'id':7}\n"
                   "{'op':'fill','from':[6,0,5],'to':[6,0,5],'id':1}\n"
                   "{'op':'point','at':[5.5,0.25,5.5]}\n"
                   "{'op':'point','at':[5.5,0.75,5.5]}\n"
                   "{'op':'info'}\n",
                   "{'line':4,'hit':true}\n{'line':5,'hit':false}\n"
                   "{'line':6,'solid_cells':10,'chunks':2}\n");
}

Test(query, a_scene_brings_its_names) {
    write_scene("room.scn");
    expect_answers(
        "room.scn",
        "{'op':'body','name':'Bob','at':[2,1,2],'half':[0.5,0.5,0.5]}\n"
        "{'op':'pairs'}\n"
        "{'op':'contacts','at':[-2,0,-2],'half':[1,1,1],'ignore':'Ann'}\n",
        "{'line':2,'pairs':[['Ann','Bob']]}\n{'line':3,'cells':[],'bodies':['Floor']}\n");
}

Test(query, a_bad_set_up_line_changes_nothing) {
    ending run = query("", "{'op':'type','id':1,'layers':'[99]'}\n"
                           "{'op':'fill','from':[0,0,0],'to':[0,0,0],'id':1}\n"
                           "{'op':'body','name':'a','at':[0,0,0],'half':[-1,1,1]}\n"
                           "{'op':'body','name':'a','at':[9,0,0],'half':[1,1,1]}\n"
                           "{'op':'body','name':'a','at':[0,0,0],'half':[1,1,1]}\n"
                           "{'op':'point','at':[0,0,0]}\n"
                           "{'op':'ray','at':[5,0,0],'dir':[1,0,0],'length':9}\n"
                           "{'op':'info'}\n");
    expect_text(run.out, "{'line':2,'error':");
    expect_text(run.out, "{'line':5,'error':'there is already a body named 'a''}\n"
                         "{'line':6,'hit':false}\n"
                         "{'line':7,'hit':true,'distance':3,'normal':[-1,0,0],'body':'a'}\n"
                         "{'line':8,'solid_cells':0,'chunks':0}\n");
    cr_expect_null(strstr(run.out, "'line':4"));
}

Test(query, a_bad_line_names_its_cause_and_spoils_no_other) {
    static const char *const faults[][2] = {
        {"hello", "column 1"},
        {"[1]", "JSON object"},
        {"{'op':'info'", "ends too soon"},
        {"{'op':'info'} {'op':'info'}", "column 15"},
        {"{'op':'point','at':[NaN,0,0]}", "near 'NaN"},
        {"{}", "'op' is missing"},
        {"{'op':3}", "'op' must be a string"},
        {"{'op':'rey'}", "unknown op 'rey'"},
        {"{'op':'info\\u0000x'}", "u0000"},
        {"{'op':'caf\xE9'}", "not UTF-8"},
        {"{'op':'point'}", "'at' is missing"},
        {"{'op':'point','at':[0,0,0],'sensor':true}", "unknown field 'sensor'"},
        {"{'op':'point','at':[0,0,0],'at':[1,1,1]}", "'at' is given twice"},
        {"{'op':'point','at':[0,0]}", "list of 3 numbers"},
        {"{'op':'point','at':[0,0,0,0]}", "list of 3 numbers"},
        {"{'op':'point','at':[0,'0',0]}", "list of 3 numbers"},
        {"{'op':'point','at':[1e999,0,0]}", "too large"},
        {"{'op':'point','at':[1e30,0,0]}", "world"},
        {"{'op':'point','at':[0,0,0],'layers':3}", "'layers' must be a string"},
        {"{'op':'point','at':[0,0,0],'mask':'[33]'}", "'mask': "},
        {"{'op':'point','at':[0,0,0],'sensors':1}", "true or false"},
        {"{'op':'point','at':[0,0,0],'ignore':'nobody'}", "no body named 'nobody'"},
        {"{'op':'point','at':[0,0,0],'unloaded':'halt'}", "one of: empty, stop"},
        {"{'op':'overlap','at':[0,0,0]}", "'half' or 'radius' is missing"},
        {"{'op':'overlap','at':[0,0,0],'half':[1,1,1],'radius':1}", "not both"},
        {"{'op':'overlap','at':[0,0,0],'radius':-1}", "radius"},
        {"{'op':'overlap','at':[0,0,0],'radius':1e39}", "too large"},
        {"{'op':'contacts','at':[0,0,0],'half':[1,5000,1]}", "half"},
        {"{'op':'ray','at':[0,0,0],'dir':[0,0,0],'length':1}", "direction"},
        {"{'op':'ray','at':[0,0,0],'dir':[1,0,0],'length':70000}", "length"},
        {"{'op':'cast','at':[0,0,0],'dir':[1,0,0],'length':1,'half':[-1,0,0]}", "half"},
        {"{'op':'cast','at':[0,0,0],'dir':[1,0,0],'length':-1,'radius':1}", "length"},
        {"{'op':'distance','at':[0,0,0],'limit':-1}", "limit"},
        {"{'op':'pierce','at':[0,0,0],'dir':[0,0,0],'length':1}", "direction"},
        {"{'op':'pierce','at':[0,0,0],'dir':[1,0,0],'length':1,'margin':-1}", "margin"},
        {"{'op':'occlusion','at':[0,0,0],'to':[0,0,1e30]}", "world"},
        {"{'op':'move','at':[0,0,0],'half':[1,1,1],'by':[0,0,0],'max_slope':91}", "slope"},
        {"{'op':'move','at':[0,0,0],'half':[1,1,1],'by':[0,0,0],'repeat':0}", "'repeat'"},
        {"{'op':'unstick','at':[0,0,0],'half':[1,1,1],'limit':-1}", "limit"},
        {"{'op':'type','id':65536}", "from 1 to 65535"},
        {"{'op':'type','id':2,'boxes':[0,0,0,1,1,1]}", "item 1 of 'boxes'"},
        {"{'op':'type','id':2,'bytecode':'080'}", "character 4"},
        {"{'op':'type','id':2,'bytecode':'0x08'}", "character 2"},
        {"{'op':'type','id':2,'bytecode':'0803','boxes':[]}", "not both"},
        {"{'op':'type','id':2,'bounds':[0,0,0,1,1,1]}", "only with 'bytecode'"},
        {"{'op':'fill','from':[0.5,0,0],'to':[1,1,1],'id':1}", "must be whole"},
        {"{'op':'fill','from':[1e19,0,0],'to':[1,1,1],'id':1}", "too large"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        char lines[512];
        const char *good = "{'op':'point','at':[1,-1,1]}\n";
        snprintf(lines, sizeof lines, FLOOR "%s%s\n%s", good, faults[i][0], good);
        ending run = query("", lines);
        cr_expect_eq(run.status, 1, "%s", faults[i][0]);
        expect_text(run.out, "{'line':3,'hit':true}\n{'line':4,'error':'");
        expect_text(run.out, faults[i][1]);
        expect_text(run.out, "'}\n{'line':5,'hit':true}\n");
    }
}

Test(query, bodies_are_stepped_and_found) {
    expect_answers(
        "",
        "{'op':'body','name':'lift','kind':'solid','at':[0,-1,0],'half':[2,1,2],'velocity':[0,1,0]}"
        "\n"
        "{'op':'body','name':'rider','at':[0,1,0],'half':[0.5,1,0.5]}\n"
        "{'op':'tick','repeat':4,'seconds':0.25,'carry':true,'gravity':8}\n"
        "{'op':'where','name':'rider'}\n"
        "{'op':'tick','seconds':-1}\n"
        "{'op':'where','name':'nobody'}\n",
        "{'line':4,'at':[0,2,0],'grounded':true,'support_body':'lift'}\n"
        "{'line':5,'error':'the step's seconds or gravity is negative, NaN or infinite'}\n"
        "{'line':6,'error':'there is no body named 'nobody''}\n");
}

Test(query, bodies_may_be_grids_and_shapes) {
    expect_answers(
        "",
        "{'op':'type','id':1}\n"
        "{'op':'fill','from':[0,0,0],'to':[3,0,0],'id':1,'grid':'raft'}\n"
        "{'op':'body','name':'a','kind':'solid','at':[0,0,0],'grid':'raft','rotation':[0,1,0,0]}\n"
        "{'op':'body','name':'b','kind':'solid','at':[0,0,0],'grid':'raft','rotation':[0,2,0,0]}\n"
        "{'op':'body','name':'b','kind':'solid','at':[0,0,0],'grid':'rift'}\n"
        "{'op':'body','name':'b','kind':'solid','at':[9,0,0],'bytecode':'0803','bounds':[0,0,0,4,2,"
        "4]"
        "}\n"
        "{'op':'ray','at':[-2.5,5,-0.5],'dir':[0,-1,0],'length':9}\n"
        "{'op':'ray','at':[10,5,1],'dir':[0,-1,0],'length':9}\n"
        "{'op':'contacts','at':[0,0,0],'half':[20,1,1]}\n",
        "{'line':4,'error':'ship 0: the rotation is not a quaternion of unit length'}\n"
        "{'line':5,'error':'there is no grid named 'rift': fill one first'}\n"
        "{'line':7,'hit':true,'distance':4,'normal':[0,1,0],'body':'a','cell':[2,0,0],'id':1}\n"
        "{'line':8,'hit':true,'distance':3,'normal':[0,1,0],'body':'b'}\n"
        "{'line':9,'cells':[],'bodies':['a','b']}\n");
}

Test(query, moves_heed_one_way_parts_and_the_last_ground) {
    expect_answers("",
                   FLOOR "{'op':'type','id':2,'one_way':true}\n"
                         "{'op':'fill','from':[2,0,2],'to':[2,0,2],'id':2}\n"
                         "{'op':'move','at':[1,1,2.5],'half':[0.25,1,0.25],'by':[1.5,-1,0]}\n"
                         "{'op':'move','at':[-0.5,1,4.5],'half':[0.25,1,0.25],'by':[1,-0.25,0],'"
                         "mode':'axes','step':0.5,'was_grounded':true}\n"
                         "{'op':'move','at':[-0.5,1,4.5],'half':[0.25,1,0.25],'by':[1,-0.25,0],'"
                         "mode':'axes','step':0.5,'was_grounded':false}\n",
                   "{'line':5,'at':[2.5,1,2.5],'grounded':true,'support':[2,-1,2]}\n"
                   "{'line':6,'at':[0.5,1,4.5],'grounded':true,'support':[0,-1,4]}\n"
                   "{'line':7,'at':[-0.25,0.75,4.5],'blocked_sideways':true}\n");
}
