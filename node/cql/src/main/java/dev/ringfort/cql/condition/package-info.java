/** The conditions of writes: how they are compiled and tested, and what a client is told of them. */
@NullMarked
package dev.ringfort.cql.condition;

import org.jspecify.annotations.NullMarked;
