/* jit/llvm/digest.h: a digest of all that LLVM's code for a lowered graph depends on.
 *
 * (1) Of two graphs with one digest, the CodeImage of either is right for the other, once it is linked
 *     with that one's own symbols, objects and frame states. So whatever a file of this room reads on the way
 *     to the image, of a graph, its compilation, the flags or the heap, must be digested here. The cache's
 *     header answers for Kiln's build, the processor and the layout of objects.
 */
#pragma once
#include "jit/llvm/symbols.h"
#include "runtime/aot/key.h"

/* Also numbers all the graph's symbols, of which none may have been asked for yet. */
AotKey digest_of_graph(Graph *graph, LinkSymbols *symbols);
