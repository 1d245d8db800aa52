#include "base/aot_options.h"

#include "base/option_parser.h"

AotOptions aot_options;

bool option_parser_settle_aot(OptionParser *)
{
    aot_options = (AotOptions){.input = flags.AOTCache, .output = flags.AOTCacheOutput};
    return true;
}
