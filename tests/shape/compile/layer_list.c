/* Only compiled, with LAYER_LIST set to good and to bad layer numbers. */
#include "tuff/layers.h"

#ifndef LAYER_LIST
#define LAYER_LIST 1
#endif

tuff_layers listed_layers = TUFF_LAYERS(LAYER_LIST);
