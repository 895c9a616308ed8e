// Any of the usual workloads, with a fleet for company.
#include "ours/ours.hpp"
#include "workload/fleet.hpp"

namespace bench {

Trial fleet_trial(const Setting &bare) {
    Setting setting = bare;
    const Context &context = setting.context;
    const tuff_part cube = tuff_default_part();
    auto blocks = context.make(tuff_blocks_destroy, tuff_blocks_create);
    setting.call(tuff_blocks_define, blocks.get(), tuff_block{1}, &cube, size_t{1});
    setting.company = context.make(tuff_entities_destroy, tuff_entities_create);
    for (const Ship &plan : make_fleet(setting.job.company_size)) {
        auto grid = context.make(tuff_world_destroy, tuff_world_create, blocks.get());
        std::vector<tuff_block> ids;
        for (size_t cell = 0; cell < plan.rows.size() * Ship::side; cell++) {
            ids.push_back(plan.rows[cell / Ship::side] >> cell % Ship::side & 1);
        }
        setting.call(tuff_world_set_region, grid.get(), tuff_cell{},
                     tuff_cell{Ship::side - 1, Ship::height - 1, Ship::side - 1}, ids.data(),
                     ids.size(), TUFF_ORDER_YZX);
        tuff_entity_def def = tuff_default_entity_def();
        tuff_ship ship = tuff_default_ship();
        def.kind = TUFF_ENTITY_SOLID;
        def.center = plan.position;
        ship.grid = grid.get();
        ship.rotation = plan.rotation;
        setting.call(tuff_entities_add_ships, setting.company.get(), &def, &ship, size_t{1},
                     nullptr);
    }
    setting.call(tuff_entities_commit, setting.company.get());
    setting.world = setting.job.is_aboard ? nullptr : setting.world;
    return tuff_trial(setting);
}

} // namespace bench
