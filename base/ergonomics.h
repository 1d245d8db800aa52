/* base/ergonomics.h: the flags whose meaning is a choice of other flags. The heap's are in gc/settings.h. */
#pragma once

/* Once, after the options are read. What the user gave outright stays. False, after saying why, if a value is
 * refused. */
bool ergonomics_apply(void);
