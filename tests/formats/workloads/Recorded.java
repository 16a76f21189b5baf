package demo;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import jdk.jfr.Recording;

/**
 * Does one thing of each kind in a thread of its own. Given a file's name, it records that in
 * several chunks, with no event that tells of the machine.
 */
public class Recorded {
	static volatile long sum;
	static volatile byte[] block;

	static void spin(long milliseconds) {
		for (long end = System.nanoTime() + milliseconds * 1_000_000; System.nanoTime() < end;) {
			long x = sum;

			for (int i = 0; i < 100_000; i++) x = x * 31 + x / 7 + i;
			sum = x;
		}
	}

	static void dive(int depth) {
		if (depth == 0) spin(300);
		else dive(depth - 1);
	}

	/** Each block is too large for a TLAB, so each is an event. */
	static void allocate() {
		for (int i = 0; i < 16; i++) block = new byte[(8 << 20) - 16];
	}

	static synchronized void enter() {}

	static void acquire(ReentrantLock lock) {
		lock.lock();
		lock.unlock();
	}

	static void idle() {
		LockSupport.parkNanos(new CountDownLatch(1), 50_000_000);
	}

	static Thread start(String name, Runnable work) {
		Thread thread = new Thread(work, name);

		thread.start();
		return thread;
	}

	static void holdUp(Thread thread, Thread.State state) throws InterruptedException {
		while (thread.getState() != state) Thread.sleep(1);
		Thread.sleep(100);
	}

	static void contend() throws InterruptedException {
		ReentrantLock lock = new ReentrantLock();
		Thread thread;

		synchronized (Recorded.class) {
			holdUp(thread = start("enterer", Recorded::enter), Thread.State.BLOCKED);
		}
		thread.join();
		lock.lock();
		holdUp(thread = start("acquirer", () -> acquire(lock)), Thread.State.WAITING);
		lock.unlock();
		thread.join();
	}

	static void work(Runnable betweenSteps) throws InterruptedException {
		start("spinner \u00e9\u4e16", () -> spin(400)).join();
		start("diver", () -> dive(100)).join();
		betweenSteps.run();
		start("allocator", Recorded::allocate).join();
		start("idler", Recorded::idle).join();
		contend();
	}

	/** A recording that starts makes the JVM begin a new chunk. */
	static void newChunk() {
		try (Recording other = new Recording()) {
			other.start();
		}
	}

	public static void main(String[] arguments) throws Exception {
		if (arguments.length == 0) {
			work(() -> {});
			return;
		}
		try (Recording recording = new Recording()) {
			for (String event : new String[] {"ExecutionSample", "NativeMethodSample"})
				recording.enable("jdk." + event).withPeriod(Duration.ofMillis(10));
			for (String event : new String[] {"JavaMonitorEnter", "ThreadPark",
					"ObjectAllocationInNewTLAB", "ObjectAllocationOutsideTLAB", "ObjectAllocationSample"})
				recording.enable("jdk." + event).withStackTrace();
			recording.start();
			work(Recorded::newChunk);
			recording.stop();
			recording.dump(Path.of(arguments[0]));
		}
	}
}
