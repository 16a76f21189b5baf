/** Shop JOB ROUNDS: works, waits or allocates, in methods of known names. */
public class Shop {
	static volatile long kept;
	static volatile Object block;

	static void price() {
		long sum = kept;
		for (int i = 0; i < 200000; i++) sum = sum * 31 + i % 7;
		kept = sum;
	}

	static void nap() throws InterruptedException {
		Thread.sleep(100);
	}

	static void stock() {
		block = new byte[1 << 20];
	}

	static void checkout(String job) throws InterruptedException {
		if (job.equals("work")) price();
		else if (job.equals("wait")) nap();
		else if (job.equals("hang")) Thread.sleep(Long.MAX_VALUE);
		else stock();
	}

	public static void main(String[] arguments) throws InterruptedException {
		System.out.println("open");
		System.err.println("pid " + ProcessHandle.current().pid() + " runs");
		for (long left = Long.parseLong(arguments[1]); left > 0; left--) checkout(arguments[0]);
	}
}
