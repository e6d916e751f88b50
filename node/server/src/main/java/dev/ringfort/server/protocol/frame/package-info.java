/**
 * The native protocol below its messages: envelopes, the checksummed segments that carry them in v5, and LZ4.
 * {@link dev.ringfort.server.protocol.frame.Inbound} and {@link dev.ringfort.server.protocol.frame.Outbound}
 * are the two directions of one connection. They know neither sockets nor CQL.
 */
@NullMarked
package dev.ringfort.server.protocol.frame;

import org.jspecify.annotations.NullMarked;
