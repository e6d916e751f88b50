package dev.ringfort.e2e.kubelet;

import io.fabric8.kubernetes.api.model.Quantity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Shows a container its limits where a JVM looks for them, so that it sizes itself as it would under a real kubelet.
 * The container stays in this process's control groups and sees them read-only, with other files in front of those
 * that hold the limits. So the machine's groups are left as they are, and nothing enforces the limits.
 */
final class ControlGroup {
    private static final Path ROOT = Path.of("/sys/fs/cgroup");
    private static final long CPU_PERIOD_MICROS = 100_000;

    private ControlGroup() {}

    static void show(Map<String, Quantity> limits, Sandbox sandbox) throws IOException {
        sandbox.mountReadOnly(ROOT, ROOT.toString());
        boolean unified = Files.exists(ROOT.resolve("cgroup.controllers"));
        Quantity memory = limits.get("memory");
        if (memory != null) {
            String file = unified ? ownFile("", "memory.max") : ownFile("memory", "memory.limit_in_bytes");
            sandbox.show(file, memory.getNumericalAmount().longValue() + "\n");
        }
        Quantity cpu = limits.get("cpu");
        if (cpu != null) {
            long quota = Math.round(cpu.getNumericalAmount().doubleValue() * CPU_PERIOD_MICROS);
            if (unified) {
                sandbox.show(ownFile("", "cpu.max"), quota + " " + CPU_PERIOD_MICROS + "\n");
            } else {
                sandbox.show(ownFile("cpu", "cpu.cfs_quota_us"), quota + "\n");
            }
        }
    }

    /** That file of the nearest group around this process that has it. The unified hierarchy's controller is "". */
    private static String ownFile(String controller, String name) throws IOException {
        Path file = Files.readAllLines(Path.of("/proc/self/cgroup")).stream()
                .map(line -> line.split(":", 3))
                .filter(fields -> List.of(fields[1].split(",", -1)).contains(controller))
                .map(fields -> ROOT.resolve(controller).resolve(fields[2].substring(1)))
                .flatMap(group -> Stream.iterate(group, Objects::nonNull, Path::getParent))
                .map(group -> group.resolve(name))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow(() -> CannotStart.unsupported("limits outside a control group that has " + name));
        return file.toRealPath().toString();
    }
}
