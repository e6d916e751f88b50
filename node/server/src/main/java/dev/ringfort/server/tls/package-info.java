/** A node's certificates: the folder that holds them, and keeping up with it while the node runs. */
@NullMarked
package dev.ringfort.server.tls;

import org.jspecify.annotations.NullMarked;
