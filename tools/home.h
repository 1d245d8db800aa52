/* tools/home.h: the folders that serve as JAVA_HOME, each a stock JDK over this Kiln's libjvm.so.
 *
 * A build and an installation have the same shape:
 *
 *     tools/             the programs, libjvm.so, and make-jdk, which makes each of the folders below
 *     jdk/               over the JDK that Kiln was built or packaged for. The tarball has none
 *     homes/KEY/jdk/     over a JDK that a user has named
 *     homes/KEY/digest   of what that was made from
 *
 * A user who may not write there has a homes/ in the cache folder. */
#pragma once

/* The JAVA_HOME over the JDK in the folder `stock`, made or brought up to date if need be; for NULL, the
 * usual one, or if there is no jdk/, the one over JAVA_HOME or the PATH's java. It lasts until the next call.
 * If there can be none, says why in a line and ends the process. */
const char *home_find(const char *stock);
