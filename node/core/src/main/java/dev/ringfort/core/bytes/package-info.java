/**
 * Byte strings, and the primitives from which every stored and transmitted format is built.
 * Numbers are big-endian or variable-length; strings and lists are prefixed with their size.
 */
@NullMarked
package dev.ringfort.core.bytes;

import org.jspecify.annotations.NullMarked;
