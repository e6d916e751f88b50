/**
 * How metadata changes and spreads: proposals to the voters, this node's durable copy, and catching up.
 * A node serves from its own copy, so losing the voters' quorum stops changes and nothing else.
 * A recovery then begins a new generation, and the gate keeps the old one's voters out of it.
 */
@NullMarked
package dev.ringfort.cluster.metadatalog;

import org.jspecify.annotations.NullMarked;
