/**
 * Where the other nodes are and whether they answer: heartbeats, failure detection and the address book.
 * None of it is metadata, so it all works while there is no quorum.
 */
@NullMarked
package dev.ringfort.cluster.gossip;

import org.jspecify.annotations.NullMarked;
