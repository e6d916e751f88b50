package dev.ringfort.operator.cluster;

import dev.ringfort.admin.Enrollment;
import dev.ringfort.operator.ledger.Ledger;
import dev.ringfort.operator.report.Finding;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.net.InetSocketAddress;
import java.util.List;

/** What the operator does next for a cluster. Each action is one write, and safe to repeat or to die after. */
sealed interface Step {

    /** There is nothing to do until these findings change. */
    record Wait(List<Finding> findings) implements Step {}

    record Settled() implements Step {}

    sealed interface Action extends Step {
        /** What it does, in words that follow "could not". */
        String describe();
    }

    /** Writes the ledger. */
    record Remember(Ledger ledger) implements Action {
        @Override
        public String describe() {
            return "write the cluster's Secret";
        }
    }

    record Enroll(String pod, InetSocketAddress address, Enrollment enrollment) implements Action {
        @Override
        public String describe() {
            String verb = switch (enrollment.mode()) {
                case FOUND -> "found";
                case JOIN -> "join";
            };
            return "tell pod %s to %s the cluster in rack %s".formatted(pod, verb, enrollment.rack());
        }
    }

    /** Creates an object, or brings it to this manifest. */
    record Apply(HasMetadata manifest) implements Action {
        @Override
        public String describe() {
            return "apply " + manifest.getKind() + " " + manifest.getMetadata().getName();
        }
    }

    /** Changes the number of pods, and nothing else. */
    record Scale(Workload workload, int replicas) implements Action {
        @Override
        public String describe() {
            return "scale datacenter " + workload.datacenter() + " to " + replicas;
        }
    }

    /** Deletes a pod, so that its StatefulSet makes it again with the current settings. */
    record Restart(String pod, String uid) implements Action {
        @Override
        public String describe() {
            return "restart pod " + pod + " with the new settings";
        }
    }

    /** Deletes an object of a datacenter that never had a member. */
    record Remove(HasMetadata object) implements Action {
        @Override
        public String describe() {
            return "delete " + object.getKind() + " " + object.getMetadata().getName();
        }
    }
}
