// Any of the usual workloads, with a fleet for company.
#include "ours/ours.hpp"
#include "workload/fleet.hpp"

namespace bench {

Trial fleet_trial(const Setting &bare) {
    Setting setting = bare;
    setting.company = launch_fleet(setting.context, setting.job.company_size);
    setting.world = setting.job.is_aboard ? nullptr : setting.world;
    return tuff_trial(setting);
}

} // namespace bench
