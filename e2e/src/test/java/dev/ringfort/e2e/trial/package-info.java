/**
 * The trials: real node processes under kills, flipped bytes, a full disk, far more data than memory, and absent,
 * distant or frozen replicas, seen only through CQL, the admin API, their files, their traffic and {@code /proc}.
 * Maven only compiles them; {@code e2e/trial} runs them.
 */
@NullMarked
package dev.ringfort.e2e.trial;

import org.jspecify.annotations.NullMarked;
