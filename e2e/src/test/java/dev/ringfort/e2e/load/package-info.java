/**
 * A load generator that leaves the CPU to the servers: one thread, prepared statements, and no driver on its way. Every
 * value follows from its row, so every answer is checked byte for byte.
 */
@NullMarked
package dev.ringfort.e2e.load;

import org.jspecify.annotations.NullMarked;
