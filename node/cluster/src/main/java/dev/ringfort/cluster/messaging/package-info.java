/**
 * Calls between nodes: the handshake, checksummed frames, timeouts and relaying.
 * Every loop has its own links, so an answer arrives on the loop that asked, and a turn's calls to a peer share one frame.
 */
@NullMarked
package dev.ringfort.cluster.messaging;

import org.jspecify.annotations.NullMarked;
