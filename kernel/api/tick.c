/* The calls of tick.h. */
#include "motion/tick.h"

#include "base/float_mode.h"

tuff_tick_def tuff_default_tick_def(void) {
    const tuff_step_def step = tuff_default_step_def();
    return (tuff_tick_def){.size = sizeof(tuff_tick_def),
                           .seconds = step.seconds,
                           .gravity = step.gravity,
                           .mover = step.mover,
                           .buoyancy = 1.5f,
                           .fluid_drag = 4.0f,
                           .sleeps = true};
}

tuff_tick_results tuff_default_tick_results(void) {
    return (tuff_tick_results){.size = sizeof(tuff_tick_results)};
}

static NOINLINE tuff_status tick(tuff_context *context, const tuff_world *world,
                                 tuff_entities *entities, const tuff_tick_def *def,
                                 const tuff_tick_results *out) {
    if (!(def->seconds >= 0.0f) || !isfinite(def->gravity.x * def->seconds) ||
        !isfinite(def->gravity.y * def->seconds) || !isfinite(def->gravity.z * def->seconds)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT,
                    "the tick's seconds or gravity is negative, NaN or infinite");
    }
    if (!(def->buoyancy >= 0.0f && def->fluid_drag >= 0.0f) ||
        !isfinite(def->buoyancy + def->fluid_drag)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT,
                    "the tick's buoyancy or fluid_drag is negative, NaN or infinite");
    }
    const char *fault = def->movers ? NULL : mover_fault(&def->mover);
    if (fault) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "%s", fault);
    }
    TRY(tuff_check_vectors_out(context, &out->moved.ground_normal, "ground_normal"));
    TRY(tuff_check_vectors_out(context, &out->wall_normal, "wall_normal"));
    TRY(tuff_check_vectors_out(context, &out->support_velocity, "support_velocity"));
    return tuff_run_tick(context, world, entities, def, out);
}

tuff_status tuff_tick_entities(tuff_context *context, const tuff_world *world,
                               tuff_entities *entities, const tuff_tick_def *def,
                               const tuff_tick_results *out) {
    const tuff_tick_def default_def = tuff_default_tick_def();
    const tuff_tick_results no_results = tuff_default_tick_results();
    REQUIRE(context, context);
    REQUIRE(context, entities);
    def = def ? def : &default_def;
    out = out ? out : &no_results;
    REQUIRE_SIZE(context, def, tuff_default_tick_def);
    REQUIRE_SIZE(context, out, tuff_default_tick_results);
    WITH_STANDARD_FLOATS(tuff_status, tick(context, world, entities, def, out));
}
