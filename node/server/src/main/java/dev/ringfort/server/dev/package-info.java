/**
 * A whole cluster in one JVM, each node on a loopback address of its own: what {@code ringfort dev} runs.
 * Its folder records its layout and holds a folder for each node.
 */
@NullMarked
package dev.ringfort.server.dev;

import org.jspecify.annotations.NullMarked;
