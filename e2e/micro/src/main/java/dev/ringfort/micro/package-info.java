/** JMH benchmarks of the hot paths, from one merge up to a whole statement. */
@NullMarked
package dev.ringfort.micro;

import org.jspecify.annotations.NullMarked;
