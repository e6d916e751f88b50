/**
 * What is asked of a replica and what it answers: mutations, queries and pages.
 * The same values pass from a statement through the coordinator to storage, on this node or another.
 */
@NullMarked
package dev.ringfort.core.request;

import org.jspecify.annotations.NullMarked;
