#include <criterion/criterion.h>

#include "properties/trial.h"

static const char *judge_overlap(trial *t) {
    const answer *a = t->answer;
    bool sure = is_buried(&t->near, t->path.center), named = false;
    span when;
    for (size_t i = 0; i < t->near.count; i++) {
        const collider *thing = &t->near.items[i];
        bool meets = surely_meets(t, thing, t->path, &when);
        DEMAND(!meets || thing->body || !a->entity, "it names an entity before a block");
        sure |= meets;
        named |= is_named(a, thing) && thing->part == a->part &&
                 possibly_meets(t, thing, t->path, &when);
    }
    DEMAND(a->distance == 0 && vec_length(VEC_OF(a->normal)) == 0, "it has a distance or normal");
    DEMAND(vec_distance(a->point, t->row->at) == 0, "its point is not its position");
    if (a->flags == TUFF_HIT) {
        return named ? NULL : "it does not overlap what it names";
    }
    DEMAND(a->flags == 0 && names_nothing(a), "a miss has flags or ids");
    return sure ? "it missed an overlap" : NULL;
}

Test(oracle, points) {
    run_trials(QUERY_POINT, judge_overlap, TUFF_HIT);
}

Test(oracle, box_overlaps) {
    run_trials(QUERY_BOX, judge_overlap, TUFF_HIT);
}

Test(oracle, sphere_overlaps) {
    run_trials(QUERY_SPHERE, judge_overlap, TUFF_HIT);
}

Test(oracle, collider_overlaps) {
    run_trials(QUERY_COLLIDER, judge_overlap, TUFF_HIT);
}

static const char *judge_sensing(trial *t) {
    tuff_layers sure = 0, possible = 0, sensed = t->answer->sensed;
    span when;
    for (size_t i = 0; i < t->near.count; i++) {
        const collider *thing = &t->near.items[i];
        sure |= surely_meets(t, thing, t->path, &when) ? thing->layers : 0;
        possible |= possibly_meets(t, thing, t->path, &when) ? thing->layers : 0;
    }
    DEMAND(!(sure & ~sensed), "it missed a sensor");
    DEMAND(!(sensed & ~possible), "it sensed what it does not overlap");
    return t->answer->flags == (sensed ? TUFF_HIT : 0) ? NULL : "its flags and layers disagree";
}

Test(oracle, sensing) {
    run_trials(QUERY_SENSE, judge_sensing, TUFF_HIT);
}

/** Blocks by chunk and then by cell, both in Y, Z, X order, and entities last. */
static double rank_of(const answer *contact) {
    const int64_t axes[3] = {contact->cell.y, contact->cell.z, contact->cell.x};
    int64_t chunk = 0, cell = 0;
    for (int i = 0; i < 3; i++) {
        chunk = chunk * MODEL_SIZE + axes[i] / TUFF_CHUNK_DIM;
        cell = cell * TUFF_CHUNK_DIM + axes[i] % TUFF_CHUNK_DIM;
    }
    return contact->entity ? INFINITY : (double)chunk * TUFF_CHUNK_CELLS + (double)cell;
}

static size_t find_contact(const answer *contacts, size_t count, const collider *thing) {
    answer wanted = {.entity = thing->body};
    wanted.cell = (tuff_cell){(int64_t)thing->corner.v[0], (int64_t)thing->corner.v[1],
                              (int64_t)thing->corner.v[2]};
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (rank_of(&contacts[middle]) < rank_of(&wanted)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    while (low < count && !is_named(&contacts[low], thing)) {
        low++;
    }
    return low;
}

static answer contacts[MOST_CONTACTS];

static const char *judge_contacts(trial *t) {
    answer twin;
    MUST(t->scene->context, ask_twin_for_contacts(t->scene, t->batch, t->row, &twin, contacts));
    const size_t count = twin.contact_count;
    DEMAND(twin.contact_hash == t->answer->contact_hash, "the batch and its twin disagree");
    DEMAND(t->answer->flags == (count ? TUFF_HIT : 0), "its flags and list disagree");
    DEMAND(count || !is_buried(&t->near, t->path.center), "it fell into a crack");
    for (size_t i = 1; i < count; i++) {
        DEMAND(contacts[i].entity || rank_of(&contacts[i - 1]) < rank_of(&contacts[i]),
               "the list is out of order");
    }
    for (size_t i = 0; i < t->near.count; i++) {
        const collider *thing = &t->near.items[i];
        size_t place = find_contact(contacts, count, thing);
        span when;
        if (surely_meets(t, thing, t->path, &when)) {
            DEMAND(place < count, "it missed a contact");
            DEMAND(contacts[place].part <= thing->part, "it does not name the first part");
        }
        if (place < count && contacts[place].part == thing->part &&
            possibly_meets(t, thing, t->path, &when)) {
            contacts[place].flags = TUFF_HIT;
        }
    }
    for (size_t i = 0; i < count; i++) {
        DEMAND(contacts[i].flags, "it lists something twice, or that it does not overlap");
    }
    return NULL;
}

Test(oracle, contacts) {
    run_trials(QUERY_CONTACTS, judge_contacts, TUFF_HIT);
}

/** Whether another piece could bury one of this piece's faces, or shares its block. */
static bool has_company(const trial *t, const collider *thing) {
    const vec half = vec_scale(vec_sub(thing->piece.max, thing->piece.min), 0.5);
    const probe bounds = {.center = vec_add(vec_add(thing->corner, thing->piece.min), half),
                          .half = half};
    static colliders around;
    rule blocks_alone = t->rule;
    blocks_alone.bodies = false;
    model_gather(&t->scene->model, &bounds, blocks_alone, &around);
    const model_type *type = &t->scene->model.types[thing->block];
    return around.count > 1 || type->part_count > 1 || type->parts[0].solid.count > 1;
}

static const char *judge_depths(trial *t) {
    const char *complaint = judge_contacts(t);
    const size_t count = t->answer->contact_count;
    for (size_t i = 0; !complaint && i < t->near.count; i++) {
        const collider *thing = &t->near.items[i];
        const size_t place = find_contact(contacts, count, thing);
        if (place == count) {
            continue;
        }
        const double depth = contacts[place].distance, gap = collider_gap(thing, t->path);
        probe pushed = t->path;
        pushed.center = vec_step(pushed.center, VEC_OF(contacts[place].normal), depth);
        DEMAND(fabs(vec_length(VEC_OF(contacts[place].normal)) - 1) < 1e-5,
               "a normal is not of unit length");
        DEMAND(collider_gap(thing, pushed) > -TOUCH, "a push does not part the two");
        DEMAND(depth < ACCURACY - gap || (!thing->body && has_company(t, thing)),
               "a push is not the shortest");
    }
    return complaint;
}

Test(oracle, collider_contacts_and_depths) {
    run_trials(QUERY_COLLIDER_CONTACTS, judge_depths, TUFF_HIT);
}
