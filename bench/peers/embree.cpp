// Embree: one mesh of greedily merged quads, built at high quality, and traced in packets.
#include <algorithm>
#include <numeric>
#include <set>
#include <stdexcept>

#include <embree4/rtcore.h>

#include "peers/merge.hpp"
#include "peers/peers.hpp"
#include "workload/stage.hpp"

namespace bench {
namespace {

/** Four vertices for each quad, anticlockwise from outside. */
struct Mesh {
    std::vector<tuff_vec3> vertices;
    std::vector<Cell> owners; /**< Of the quads of partial blocks, which come first. */

    /** Adds one face of a box whose corners are ordered as by corners_of(). */
    void add_face(const std::array<Vec, 8> &corners, const Cell &origin, size_t axis, bool high) {
        size_t base = size_t{high} << axis;
        size_t first = size_t{1} << (axis + (high ? 1 : 2)) % 3;
        size_t second = size_t{1} << (axis + (high ? 2 : 1)) % 3;
        for (size_t i : {base, base + first, base + first + second, base + second}) {
            vertices.push_back({static_cast<float>(corners[i][0] + origin[0]),
                                static_cast<float>(corners[i][1] + origin[1]),
                                static_cast<float>(corners[i][2] + origin[2])});
        }
    }
};

void add_piece(Mesh &mesh, const Piece &piece, const Cell &cell) {
    // So that a point's ray meets the faces of stacked solids in the right order.
    constexpr double gap = 1e-4;
    std::array<Vec, 8> corners = corners_of(piece);
    for (size_t i = 0; i < 8; i++) {
        corners[i][1] += i & 2 ? -gap : gap;
    }
    for (size_t face = 0; face < 6; face++) {
        mesh.add_face(corners, cell, face / 2, face % 2);
        mesh.owners.push_back(cell);
    }
}

void add_partial_blocks(Mesh &mesh, const Grid &grid) {
    for (const Grid::Chunk &chunk : grid.chunks) {
        for (int i = 0; i < Grid::side * Grid::side * Grid::side; i++) {
            Cell cell{chunk.corner[0] + i % Grid::side,
                      chunk.corner[1] + i / Grid::side / Grid::side,
                      chunk.corner[2] + i / Grid::side % Grid::side};
            Grid::Id id = chunk.ids[Grid::index_of(cell)];
            if (!is_cube(id)) {
                for (const Piece &piece : grid.pieces(id)) {
                    add_piece(mesh, piece, cell);
                }
            }
        }
    }
}

/** Faces are merged within a cube of cells with this side. */
constexpr int region_side = 64;

/** A region's cubes and a border of one layer, as rows of bits across `axis`. */
class Layers {
  public:
    Layers(const Grid &grid, const Cell &corner, size_t axis) {
        Cursor cursor(grid);
        Range range{corner, corner};
        for (size_t i = 0; i < 3; i++) {
            range.min[i] -= i == axis;
            range.max[i] += region_side - (i != axis);
        }
        any_block(cursor, range, [&](const Cell &cell, Grid::Id id) {
            auto along = [&](size_t turn) {
                return static_cast<size_t>(cell[(axis + turn) % 3] - range.min[(axis + turn) % 3]);
            };
            layers[along(0)][along(2)] |= uint64_t{is_cube(id)} << along(1);
            return false;
        });
    }

    /** The cubes of a layer that have none on their high or low side. */
    std::array<uint64_t, region_side> exposed(size_t layer, bool high) const {
        std::array<uint64_t, region_side> rows = layers[layer + 1];
        for (size_t i = 0; i < region_side; i++) {
            rows[i] &= ~layers[high ? layer + 2 : layer][i];
        }
        return rows;
    }

  private:
    std::array<std::array<uint64_t, region_side>, region_side + 2> layers{};
};

void add_cube_faces(Mesh &mesh, const Grid &grid, const Cell &corner, size_t axis) {
    Layers layers(grid, corner, axis);
    for (size_t side = 0; side < 2 * region_side; side++) {
        size_t layer = side / 2;
        merge_cells(layers.exposed(layer, side % 2).data(), 1, region_side, [&](const Range &area) {
            Piece box{};
            auto span = [&](size_t turn, int first, int last) {
                box.min[(axis + turn) % 3] = first;
                box.max[(axis + turn) % 3] = last + 1;
            };
            span(0, static_cast<int>(layer), static_cast<int>(layer));
            span(1, area.min[0], area.max[0]);
            span(2, area.min[2], area.max[2]);
            mesh.add_face(corners_of(box), corner, axis, side % 2);
        });
    }
}

Mesh mesh_of(const Grid &grid) {
    Mesh mesh;
    add_partial_blocks(mesh, grid);
    std::set<Cell> regions;
    for (const Grid::Chunk &chunk : grid.chunks) {
        const Cell &at = chunk.corner;
        regions.insert({at[0] & -region_side, at[1] & -region_side, at[2] & -region_side});
    }
    for (const Cell &corner : regions) {
        for (size_t axis = 0; axis < 3; axis++) {
            add_cube_faces(mesh, grid, corner, axis);
        }
    }
    return mesh;
}

struct EmbreeWorld {
    explicit EmbreeWorld(Stage &stage) {
        Mesh mesh = mesh_of(stage.converted<Grid>());
        size_t count = mesh.vertices.size();
        RTCGeometry quads = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_QUAD);
        void *vertices = rtcSetNewGeometryBuffer(quads, RTC_BUFFER_TYPE_VERTEX, 0,
                                                 RTC_FORMAT_FLOAT3, sizeof(tuff_vec3), count);
        auto *indices = static_cast<uint32_t *>(rtcSetNewGeometryBuffer(
            quads, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4, 4 * sizeof(uint32_t), count / 4));
        require_success();
        std::copy(mesh.vertices.begin(), mesh.vertices.end(), static_cast<tuff_vec3 *>(vertices));
        std::iota(indices, indices + count, 0u);
        rtcSetGeometryBuildQuality(quads, RTC_BUILD_QUALITY_HIGH);
        rtcCommitGeometry(quads);
        rtcAttachGeometry(scene.get(), quads);
        rtcReleaseGeometry(quads);
        rtcSetSceneBuildQuality(scene.get(), RTC_BUILD_QUALITY_HIGH);
        rtcCommitScene(scene.get());
        require_success();
        owners = std::move(mesh.owners);
    }

    void require_success() const {
        RTCError error = rtcGetDeviceError(device.get());
        if (error != RTC_ERROR_NONE) {
            throw std::runtime_error(std::string("Embree: ") + rtcGetErrorString(error));
        }
    }

    std::shared_ptr<RTCDeviceTy> device{rtcNewDevice("threads=1"), rtcReleaseDevice};
    std::shared_ptr<RTCSceneTy> scene{rtcNewScene(device.get()), rtcReleaseScene};
    std::vector<Cell> owners;
};

void load_ray(RTCRay16 &ray, size_t lane, const Batch &in, size_t row, bool upwards) {
    ray.org_x[lane] = static_cast<float>(in.position.x[row]);
    ray.org_y[lane] = static_cast<float>(in.position.y[row]);
    ray.org_z[lane] = static_cast<float>(in.position.z[row]);
    ray.dir_x[lane] = upwards ? 0.0f : in.vector.x[row];
    ray.dir_y[lane] = upwards ? 1.0f : in.vector.y[row];
    ray.dir_z[lane] = upwards ? 0.0f : in.vector.z[row];
    ray.tnear[lane] = ray.time[lane] = 0.0f;
    ray.tfar[lane] = upwards ? TUFF_MAX_LENGTH : ray_length;
    ray.mask[lane] = ~0u;
    ray.flags[lane] = 0;
}

void write_hit(const EmbreeWorld &world, const RTCRayHit16 &packet, size_t lane, size_t row,
               Results &out) {
    const RTCRay16 &ray = packet.ray;
    const RTCHit16 &hit = packet.hit;
    float distance = out.distance[row] = ray.tfar[lane];
    out.flags[row] = hit.geomID[lane] != RTC_INVALID_GEOMETRY_ID;
    if (!out.flags[row]) {
        out.normal.set(row, 0.0f, 0.0f, 0.0f);
        out.cell[row] = {};
        return;
    }
    tuff_vec3 n{hit.Ng_x[lane], hit.Ng_y[lane], hit.Ng_z[lane]};
    float scale = 1.0f / std::sqrt(n.x * n.x + n.y * n.y + n.z * n.z);
    n = {n.x * scale, n.y * scale, n.z * scale};
    out.normal.set(row, n.x, n.y, n.z);
    if (hit.primID[lane] < world.owners.size()) {
        const Cell &owner = world.owners[hit.primID[lane]];
        out.cell[row] = {owner[0], owner[1], owner[2]};
    } else {
        out.cell[row] = cell_behind({ray.org_x[lane] + distance * ray.dir_x[lane],
                                     ray.org_y[lane] + distance * ray.dir_y[lane],
                                     ray.org_z[lane] + distance * ray.dir_z[lane]},
                                    n);
    }
}

/** A point is inside when the first face straight above it is seen from behind. */
void trace_packet(const EmbreeWorld &world, const Job &job, const Batch &in, size_t first,
                  Results &out) {
    bool points = job.kind == Kind::point;
    size_t lanes = std::min<size_t>(16, job.rows - first);
    alignas(64) int valid[16] = {};
    RTCRayHit16 packet;
    for (size_t lane = 0; lane < lanes; lane++) {
        valid[lane] = -1;
        load_ray(packet.ray, lane, in, first + lane, points);
        packet.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
        packet.hit.Ng_y[lane] = 0.0f;
    }
    rtcIntersect16(valid, world.scene.get(), &packet);
    for (size_t lane = 0; lane < lanes; lane++) {
        if (points) {
            out.flags[first + lane] = packet.hit.Ng_y[lane] > 0.0f;
        } else {
            write_hit(world, packet, lane, first + lane, out);
        }
    }
}

} // namespace

Trial embree_trial(const Job &job) {
    Trial trial;
    trial.run = [&job, &world = job.stage->converted<EmbreeWorld>()](size_t step, Results &out) {
        for (size_t first = 0; first < job.rows; first += 16) {
            trace_packet(world, job, job.steps[step], first, out);
        }
    };
    return trial;
}

} // namespace bench
