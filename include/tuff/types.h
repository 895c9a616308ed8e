/* Statuses, limits, handles and the small value types that every other header uses. */
#ifndef TUFF_TYPES_H
#define TUFF_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "tuff/config.h"

#if defined(_WIN32) && defined(TUFF_EXPORTING)
#define TUFF_VISIBLE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define TUFF_VISIBLE __attribute__((visibility("default")))
#else
#define TUFF_VISIBLE
#endif

#ifdef __cplusplus
#define TUFF_API extern "C" TUFF_VISIBLE
#else
#define TUFF_API TUFF_VISIBLE
#endif

/** The longest ray, cast or move. */
#define TUFF_MAX_LENGTH 65536.0f
/** The largest half extent or radius. */
#define TUFF_MAX_SIZE 4096.0f
#define TUFF_MAX_BYTECODE_BYTES ((size_t)64 << 20)
/** The most boxes or convex pieces in one block part. */
#define TUFF_MAX_PIECES 16384
#define TUFF_MAX_PARTS 4
#define TUFF_MAX_ENTITIES ((size_t)1 << 24)
#define TUFF_MAX_FILL_CHUNKS ((size_t)1 << 20)
/** The most rows in one batch. */
#define TUFF_MAX_ROWS ((size_t)INT32_MAX)
/** An overlap shallower than this (2^-16) counts as touching, and touching is not overlapping. */
#define TUFF_TOUCH (1.0f / 65536.0f)

typedef enum tuff_status {
    TUFF_OK = 0,
    TUFF_ERROR_ARGUMENT = 1,    /**< A missing pointer, or a value that makes no sense. */
    TUFF_ERROR_MEMORY = 2,      /**< The allocator refused. */
    TUFF_ERROR_LIMIT = 3,       /**< The input is past one of the documented limits. */
    TUFF_ERROR_FORMAT = 4,      /**< Bytecode, text or a file is malformed. */
    TUFF_ERROR_STATE = 5,       /**< Not now: an edit is open, or a block type is in use. */
    TUFF_ERROR_NOT_FOUND = 6,   /**< An undefined block id or a stale entity id. */
    TUFF_ERROR_UNSUPPORTED = 7, /**< This build or CPU cannot do it. */
    TUFF_ERROR_IO = 8           /**< A file could not be read or written. */
} tuff_status;

typedef struct tuff_context tuff_context;
typedef struct tuff_shape tuff_shape;
typedef struct tuff_blocks tuff_blocks;
typedef struct tuff_world tuff_world;
typedef struct tuff_entities tuff_entities;

/** A block type's id. */
typedef uint16_t tuff_block;
#define TUFF_AIR ((tuff_block)0)

/** An entity's id. It carries a generation, so the id of a removed entity stays stale. */
typedef uint64_t tuff_entity;
#define TUFF_NO_ENTITY ((tuff_entity)0)

typedef enum tuff_axis { TUFF_AXIS_X = 0, TUFF_AXIS_Y = 1, TUFF_AXIS_Z = 2 } tuff_axis;

/** A direction, size or short offset. */
typedef struct tuff_vec3 {
    float x, y, z;
} tuff_vec3;

/** A place in world coordinates. */
typedef struct tuff_dvec3 {
    double x, y, z;
} tuff_dvec3;

/** A rotation, as a quaternion. No rotation is {0, 0, 0, 1}. A query takes any length but zero; a
 *  ship or a transform, only one that is nearly 1. */
typedef struct tuff_quat {
    float x, y, z, w;
} tuff_quat;

/** Cell (i, j, k) holds the points whose coordinates round down to it. */
typedef struct tuff_cell {
    int64_t x, y, z;
} tuff_cell;

/** An axis-aligned region, by its lowest and highest corners. */
typedef struct tuff_bounds {
    tuff_vec3 min, max;
} tuff_bounds;

/** A point p is above the plane when dot(normal, p) > distance. On the plane counts as below. */
typedef struct tuff_plane {
    tuff_vec3 normal;
    float distance;
} tuff_plane;

/** The TUFF_VERSION that the library was built with. */
TUFF_API int tuff_version(void);
/** The TUFF_CHUNK_DIM that the library was built with. */
TUFF_API int tuff_chunk_dim(void);
/** A few words for a status, as a static string. */
TUFF_API const char *tuff_status_name(tuff_status status);

#endif
