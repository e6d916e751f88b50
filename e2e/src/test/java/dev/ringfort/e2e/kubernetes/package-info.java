/**
 * The Kubernetes suite, which e2e/run runs once it has installed the chart.
 * It sees Ringfort as a user does: through kubectl, the API server and the Apache Java driver.
 * Nothing in it but {@code PodProcess} knows which target it runs on.
 */
@NullMarked
package dev.ringfort.e2e.kubernetes;

import org.jspecify.annotations.NullMarked;
