/* What `tuff render` draws. */
#include <stb_image.h>
#include <stdlib.h>

#include "cli/shell.h"

SANDBOXED(render);

enum { WIDTH = 96, HEIGHT = 64 };
#define SMALL "--width 96 --height 64 -o out.png"

/** Where the picture is redder than it is blue, as the test's subjects are and the sky is not. */
typedef struct outline {
    int left, right, top, bottom;
    int pixels;
    int holes;             /**< Other pixels between two of those in a row. */
    int darkest, lightest; /**< Of their red. */
} outline;

static int least(int a, int b) {
    return a < b ? a : b;
}

static int most(int a, int b) {
    return a > b ? a : b;
}

static outline draw(const char *arguments) {
    ending run = shell("tuff render " SMALL " %s", arguments);
    cr_assert_eq(run.status, 0, "%s", run.err);
    expect_text(run.out, "million rays a second");
    int width, height, channels;
    unsigned char *pixels = stbi_load("out.png", &width, &height, &channels, 3);
    cr_assert(pixels && width == WIDTH && height == HEIGHT);
    outline found = {.left = WIDTH, .top = HEIGHT, .darkest = 255};
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0, last = -1; x < WIDTH; x++) {
            const unsigned char *pixel = &pixels[3 * (y * WIDTH + x)];
            if (pixel[0] > pixel[2]) {
                found = (outline){least(found.left, x),
                                  most(found.right, x),
                                  least(found.top, y),
                                  most(found.bottom, y),
                                  found.pixels + 1,
                                  found.holes + (last < 0 ? 0 : x - last - 1),
                                  least(found.darkest, pixel[0]),
                                  most(found.lightest, pixel[0])};
                last = x;
            }
        }
    }
    stbi_image_free(pixels);
    return found;
}

static void expect_framed(outline found) {
    cr_expect(found.left > 0 && found.top > 0 && found.right < WIDTH - 1 &&
              found.bottom < HEIGHT - 1);
    cr_expect(found.bottom - found.top > HEIGHT * 3 / 4 ||
              found.right - found.left > WIDTH * 3 / 4);
}

Test(render, a_model_is_framed_in_its_own_colour_with_no_pinholes) {
    write_cube_model("cube.vox", 6);
    outline found = draw("cube.vox --samples 1");
    expect_framed(found);
    cr_expect_eq(found.holes, 0);
    cr_expect_gt(found.lightest, found.darkest + 40, "the sides are lit alike");
}

Test(render, an_open_face_does_not_shade_itself) {
    write_cube_model("cube.vox", 1);
    outline found = draw("cube.vox --eye 0.5,1.5,-0.5 --target 0.5,0,-0.5");
    cr_expect_eq(found.pixels, WIDTH * HEIGHT);
    cr_expect_eq(found.lightest, found.darkest);
}

Test(render, the_camera_options_change_the_view) {
    write_cube_model("cube.vox", 4);
    outline front = draw("cube.vox --yaw 0 --pitch 0");
    cr_expect_leq(abs(front.right - front.left - (front.bottom - front.top)), 1, "not square");
    outline far = draw("cube.vox --yaw 0 --pitch 0 --zoom 0.5");
    cr_expect_leq(abs(2 * (far.right - far.left) - (front.right - front.left)), 4);
    cr_expect_eq(draw("cube.vox --eye 2,2,20 --target 2,2,30").pixels, 0);
    expect_framed(draw("cube.vox --pitch 90"));
}

Test(render, a_mesh_and_its_bytecode_are_drawn_alike) {
    static const char mesh[] =
        "v 0 0 0\nv 900 0 0\nv 0 900 0\nv 0 0 900\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    write_file("corner.obj", mesh, sizeof mesh - 1);
    cr_assert_eq(shell("tuff shape from-mesh corner.obj -o corner.bin").status, 0);
    outline found = draw("corner.obj");
    expect_framed(found);
    cr_expect_eq(found.holes, 0);
    cr_expect_eq(draw("corner.bin").pixels, found.pixels);
}

Test(render, a_shape_with_no_end_is_cut_and_an_empty_one_is_named) {
    write_file("everything.bin", "\x08\x03", 2);
    write_file("nothing.bin", "\x08\x02", 2);
    expect_framed(draw("everything.bin"));
    expect_text(shell("tuff render everything.bin " SMALL).err, "has no end");
    cr_expect_eq(draw("nothing.bin").pixels, 0);
    expect_text(shell("tuff render nothing.bin " SMALL).err, "nothing to draw");
}

Test(render, a_scene_shows_its_bodies) {
    write_scene("room.scn");
    expect_framed(draw("room.scn"));
}

Test(render, the_picture_is_the_same_on_any_back_end_and_threads_and_in_a_pipe) {
    write_cube_model("cube.vox", 3);
    ending run = shell("tuff render cube.vox " SMALL " && cat cube.vox | tuff render /dev/stdin "
                       "--width 96 --height 64 --backend scalar --threads 3 -o - | cmp out.png");
    cr_expect_eq(run.status, 0, "%s%s", run.out, run.err);
}

Test(render, a_failed_write_spares_the_old_picture) {
    write_cube_model("cube.vox", 3);
    expect_refusal(shell("tuff render cube.vox " SMALL " -o absent/out.png"), 1, "absent/out.png");
    expect_refusal(shell("echo old >out.png; ulimit -f 1; tuff render cube.vox " SMALL), 1,
                   "out.png");
    cr_expect_str_eq(shell("cat out.png; ls").out, "old\ncube.vox\nout.png\n");
}

Test(render, the_village_is_drawn_without_a_file) {
    cr_expect_gt(draw("--samples 1").pixels, WIDTH * HEIGHT / 2);
}
