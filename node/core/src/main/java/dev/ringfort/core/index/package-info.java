/**
 * What an index lists of a row, how it is asked, and how answers combine. An index only ever names candidates: it may
 * name a row that no longer matches, and never leaves out one that does.
 */
@NullMarked
package dev.ringfort.core.index;

import org.jspecify.annotations.NullMarked;
