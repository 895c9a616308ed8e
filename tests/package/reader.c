/* Exits 0 if libtuff-io reads a scene with one body. */
#include <tuff/io.h>
#include <tuff/tuff.h>

int main(void) {
    static const char text[] = "[Crate]\n[StaticBody3D]\n[/StaticBody3D]\n[/Crate]\n";
    tuff_context *context = NULL;
    tuff_scene *scene = NULL;
    const bool failed = tuff_context_create(NULL, &context) ||
                        tuff_scene_read(context, text, sizeof text - 1, NULL, &scene) ||
                        tuff_entities_view(tuff_scene_entities(scene)).count != 1;
    tuff_scene_destroy(scene);
    tuff_context_destroy(context);
    return failed;
}
