/** The replicas' side of Paxos: its messages, what an acceptor stores, and what it has left unfinished. */
@NullMarked
package dev.ringfort.cluster.paxos;

import org.jspecify.annotations.NullMarked;
