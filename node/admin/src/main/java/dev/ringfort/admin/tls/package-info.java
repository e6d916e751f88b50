/**
 * A cluster's certificates: the authority that makes them, the files that hold them, and the one rule by which a node
 * knows another. Nodes, the command line and the operator share it.
 */
@NullMarked
package dev.ringfort.admin.tls;

import org.jspecify.annotations.NullMarked;
