/** A SELECT as the question of a weak read, and its rows as the answer, so that any node can work them out and keep them. */
@NullMarked
package dev.ringfort.cql.weak;

import org.jspecify.annotations.NullMarked;
