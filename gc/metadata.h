/* gc/metadata.h: class metadata, as far as it prompts collections. */
#pragma once
#include "base/basics.h"

/* Unloads the classes that a whole trace has doomed, and sets the size at which the next is due. */
void metadata_unload(void);
