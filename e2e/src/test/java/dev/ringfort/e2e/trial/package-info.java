/**
 * The trials of storage: real node processes under kills, flipped bytes, a full disk and far more data than memory,
 * seen only through CQL, the admin API, their files and {@code /proc}.
 * Maven only compiles them; {@code e2e/trial} runs them.
 */
@NullMarked
package dev.ringfort.e2e.trial;

import org.jspecify.annotations.NullMarked;
