/**
 * The data model: partitions of rows and range deletions, rows of cells, their one flat encoding and their one merge.
 * Nothing here needs a schema: keys compare as bytes, and columns are numbers.
 */
@NullMarked
package dev.ringfort.core.data;

import org.jspecify.annotations.NullMarked;
