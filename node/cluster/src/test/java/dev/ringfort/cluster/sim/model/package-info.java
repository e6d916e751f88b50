/**
 * What clients were told, and which answers that still allows. It knows rows as numbers, and shares no merge, quorum
 * or paging logic with the node.
 */
@NullMarked
package dev.ringfort.cluster.sim.model;

import org.jspecify.annotations.NullMarked;
