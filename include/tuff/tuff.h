/* Tuff: batch collision queries for block worlds. This header includes all of the kernel's API.
 *
 * Rules that hold for every call:
 * - Y is up, and lengths are in blocks.
 * - A call that returns an error leaves its cause in tuff_context_error() and changes nothing else.
 * - The caller owns every array. Tuff keeps no pointer to one after the call returns.
 * - A context belongs to one thread at a time. An object passed as const may be read by any number
 *   of threads at once; a call that takes it as non-const needs it to itself.
 * - Release 1.0's structs and functions are frozen: those structs carry no size, so they never gain
 *   a field. Start from tuff_default_*() where there is one, and from zero otherwise.
 * - A later struct begins with its own size, which its default function sets, so that it can grow.
 *   A zeroed one is refused. */
#ifndef TUFF_TUFF_H
#define TUFF_TUFF_H

#include "tuff/batch.h"
#include "tuff/blocks.h"
#include "tuff/camera.h"
#include "tuff/characters.h"
#include "tuff/collider.h"
#include "tuff/context.h"
#include "tuff/distance.h"
#include "tuff/drawing.h"
#include "tuff/entities.h"
#include "tuff/layers.h"
#include "tuff/move.h"
#include "tuff/nearest.h"
#include "tuff/pairs.h"
#include "tuff/pierce.h"
#include "tuff/position.h"
#include "tuff/query.h"
#include "tuff/region.h"
#include "tuff/restore.h"
#include "tuff/separate.h"
#include "tuff/shape.h"
#include "tuff/ships.h"
#include "tuff/tick.h"
#include "tuff/traits.h"
#include "tuff/types.h"
#include "tuff/world.h"

#endif
