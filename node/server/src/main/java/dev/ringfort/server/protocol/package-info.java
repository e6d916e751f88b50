/**
 * The port that drivers connect to: connections, their flow control, and the events pushed to them.
 * A request runs on the loop that read it, and a connection is written to once per turn of that loop.
 * {@link dev.ringfort.server.protocol.NativeServer} is the way in.
 */
@NullMarked
package dev.ringfort.server.protocol;

import org.jspecify.annotations.NullMarked;
