#include "broad/probe.h"

void LANE_NAME(fetch_probes)(const scene *seen, probe_batch *batch) {
    if (seen->usage.partial) {
        fetch_batch(batch, BITMAP_COUNT);
    } else {
        fetch_batch(batch, 1);
    }
}
