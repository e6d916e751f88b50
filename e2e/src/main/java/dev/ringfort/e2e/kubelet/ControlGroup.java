package dev.ringfort.e2e.kubelet;

import io.fabric8.kubernetes.api.model.Quantity;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Shows a container its limits where a JVM looks for them, so that it sizes itself as it would under a real kubelet.
 * The files only imitate version 1 control groups: the machine's own are left alone, and nothing enforces the limits.
 * Only process 1 sees them all, and that is the JVM, since the launchers {@code exec} it.
 */
final class ControlGroup {
    private static final List<String> CONTROLLERS = List.of("memory", "cpu", "cpuacct", "cpuset");
    private static final long CPU_PERIOD_MICROS = 100_000;

    private ControlGroup() {}

    static void show(Map<String, Quantity> limits, Sandbox sandbox) throws IOException {
        sandbox.show("/proc/cgroups", "#subsys_name hierarchy num_cgroups enabled\n" + lines("%2$s %1$d 1 1"));
        sandbox.show("/proc/1/cgroup", lines("%d:%s:/"));
        sandbox.show("/proc/1/mountinfo", lines("%1$d 0 0:%1$d / /sys/fs/cgroup/%2$s ro - cgroup cgroup ro,%2$s"));
        Quantity memory = limits.get("memory");
        if (memory != null) {
            sandbox.show(
                    "/sys/fs/cgroup/memory/memory.limit_in_bytes",
                    memory.getNumericalAmount().longValue() + "\n");
            sandbox.show("/sys/fs/cgroup/memory/memory.usage_in_bytes", "0\n");
        }
        Quantity cpu = limits.get("cpu");
        if (cpu != null) {
            long quota = Math.round(cpu.getNumericalAmount().doubleValue() * CPU_PERIOD_MICROS);
            sandbox.show("/sys/fs/cgroup/cpu/cpu.cfs_period_us", CPU_PERIOD_MICROS + "\n");
            sandbox.show("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", quota + "\n");
        }
    }

    /** One line for each controller, formatted from its number and its name. */
    private static String lines(String format) {
        var text = new StringBuilder();
        for (int i = 0; i < CONTROLLERS.size(); i++) {
            text.append(format.formatted(i + 1, CONTROLLERS.get(i))).append('\n');
        }
        return text.toString();
    }
}
