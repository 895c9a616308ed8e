/* A .scn file's nodes, with what matters to collision. */
#ifndef TUFF_IO_SCN_NODES_H
#define TUFF_IO_SCN_NODES_H

#include "scene/scene.h"
#include "scn/placement.h"
#include "scn/scn.h"

typedef enum node_role { NODE_OTHER, NODE_BODY, NODE_SHAPE } node_role;

typedef struct scn_node {
    span name;
    node_role role;
    size_t parent;   /**< Or NO_KEY. */
    placement where; /**< All three below, and later its parents' too. */
    placement turn;
    double position[3], scale[3];
    tuff_entity_def body;
    rounded_box shape;
    bool water; /**< A body with a shape of its own, which hangs below it. */
    bool ball;
    bool inexact;    /**< The shape is not a cube. */
    bool unreadable; /**< The shape is a mesh in another file, or of an unknown type. */
} scn_node;

typedef LIST(scn_node) scn_node_list;

/** Appends the document's nodes, each placed relative to its parent. */
tuff_status tuff_scn_read_nodes(const scn_document *document, tuff_scene *scene,
                                scn_node_list *nodes);

#endif
