package dev.ringfort.cluster.consensus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.consensus.Group.Machine;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.port.Futures;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random faults of every kind at once, while clients write and the voters move. */
class RegisterFaultsTest {
    static LongStream seeds() {
        return LongStream.range(0, 40);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noAcknowledgedValueIsLostAndTheGroupRecoversWhenFaultsStop(long seed) {
        Group group = afterFaults(seed);
        long acknowledged = group.acknowledgedVersion;
        group.noise = 0;
        for (Machine machine : group.machines) {
            machine.side = 0;
            machine.member = true;
            machine.disk.mend();
            if (!machine.running) {
                machine.start();
            }
        }
        group.runSeconds(60);

        Versioned last = group.change();
        group.runSeconds(2);
        assertThat(last.version()).isGreaterThan(acknowledged);
        List<Machine> voters = group.voters();
        assertThat(voters).hasSize(3).allMatch(voter -> voter.latest.equals(last));
        assertThat(voters.stream().map(voter -> voter.location.datacenter())).contains("east", "west");
        Set<HostId> agreed = group.leader().register.voters();
        assertThat(group.machines)
                .extracting(machine -> machine.register.voters())
                .allMatch(known -> known.isEmpty() || known.equals(agreed));
    }

    @Test
    void oneSeedGivesOneTrace() {
        List<String> trace = afterFaults(1).simulation.trace();
        assertThat(trace)
                .hasSizeGreaterThan(1000)
                .isEqualTo(afterFaults(1).simulation.trace());
        assertThat(trace).isNotEqualTo(afterFaults(2).simulation.trace());
    }

    private static Group afterFaults(long seed) {
        Group group = Group.of(seed, "east/a", "east/b", "east/a", "west/a", "west/b");
        for (int round = 0; round < 80; round++) {
            injectFault(group);
            for (int burst = group.random.nextInt(1, 30); burst > 0; burst--) {
                group.machines.stream().filter(Machine::leads).forEach(leader -> write(group, leader));
                group.runSeconds(group.random.nextBoolean() ? 0.002 : group.random.nextDouble(0.5));
            }
        }
        return group;
    }

    private static void write(Group group, Machine leader) {
        Futures.then(leader.propose(), _ -> {}, failure -> {
            if (!(failure instanceof NotLeaderException)) {
                group.violations.add("a change failed with " + failure);
            }
        });
    }

    private static void injectFault(Group group) {
        RandomGenerator random = group.random;
        Machine any = group.machines.get(random.nextInt(group.machines.size()));
        Machine victim = random.nextInt(3) == 0 ? group.anyLeader().orElse(any) : any;
        switch (random.nextInt(14)) {
            case 0 -> victim.cutPower();
            case 1 -> victim.kill();
            case 2 -> victim.cutPowerAfter(random.nextInt(40));
            case 3 -> victim.disk.failAfter(random.nextInt(40));
            case 4 -> group.machines.forEach(machine -> machine.side = random.nextInt(2));
            case 5 -> victim.pause(Duration.ofMillis(random.nextInt(8000)));
            case 6 -> group.noise = random.nextBoolean() ? 0 : random.nextDouble(0.25);
            case 7, 8, 9 -> group.machines.forEach(machine -> machine.member = random.nextInt(3) > 0);
            default -> {
                if (random.nextInt(8) == 0) {
                    group.machines.forEach(Machine::cutPower);
                }
                for (Machine machine : group.machines) {
                    machine.side = 0;
                    machine.disk.mend();
                    if (!machine.running) {
                        machine.start();
                    }
                }
            }
        }
    }
}
