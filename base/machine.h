/* base/machine.h: how portable code reaches the code for the machine that Kiln is built for.
 *
 * What depends on an instruction set lies in a folder named after it, inside the room that needs it. Portable
 * code never names that folder, so a port adds folders and changes no other file. tests/floors.py checks it.
 */
#pragma once
#include "base/machine_folder.h" /* the build writes it, to define MACHINE_FOLDER */

/* For #include: the header `name` in the machine's folder beside the file that includes it. */
#define MACHINE_HEADER(name) MACHINE_PATH(MACHINE_FOLDER, name)
// clang-format off
#define MACHINE_PATH(folder, name) MACHINE_QUOTE(folder/name)
// clang-format on
#define MACHINE_QUOTE(path) #path

#include MACHINE_HEADER(platform.h)
