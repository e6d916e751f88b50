/**
 * What the rows of a materialized view are, given those of its base. They are made so that they can be written in any order
 * and any number of times, by nodes that each know only some of the base.
 */
@NullMarked
package dev.ringfort.core.view;

import org.jspecify.annotations.NullMarked;
