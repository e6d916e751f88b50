/** How the operator gets through to a cluster's nodes: with that cluster's own certificates, and no other's. */
@NullMarked
package dev.ringfort.operator.contact;

import org.jspecify.annotations.NullMarked;
