// stats/distributions.c, against R 4.2.
#include "kernels.h"

#include "stats/distributions.h"

static void expect_as_in_r(const char *name, double found, double in_r) {
  expect_near(name, found / in_r, 1, 1e-10);
}

void test_distributions(Task *task, Random *random) {
  (void)task, (void)random;
  expect_as_in_r("2 * pt(-0.5, 1)", student_p(0.5, 1), 0.704832764699134);
  expect_as_in_r("2 * pt(-2, 5)", student_p(-2, 5), 0.101939478829858);
  expect_as_in_r("2 * pt(-6, 30)", student_p(6, 30), 1.39427687672047e-06);
  expect_as_in_r("2 * pt(-30, 3)", student_p(30, 3), 8.13528042716397e-05);
  expect_as_in_r("2 * pt(-3, 1000)", student_p(3, 1000), 0.00276670904423819);
  expect_as_in_r("qt(0.975, 1)", student_critical_value(0.05, 1), 12.7062047361747);
  expect_as_in_r("qt(0.975, 7)", student_critical_value(0.05, 7), 2.36462425159278);
  expect_as_in_r("qt(0.975, 500)", student_critical_value(0.05, 500), 1.96471983746737);
  expect_as_in_r("1 - pf(0.3, 1, 5)", fisher_p(0.3, 1, 5), 0.607435494075924);
  expect_as_in_r("1 - pf(4, 2, 12)", fisher_p(4, 2, 12), 0.046656);
  expect_as_in_r("1 - pf(50, 3, 8)", fisher_p(50, 3, 8), 1.58434306809679e-05);
  expect_as_in_r("1 - pf(2, 40, 2000)", fisher_p(2, 40, 2000), 0.000220032088483802);
  expect_as_in_r("1 - pf(1.5, 100, 3)", fisher_p(1.5, 100, 3), 0.425537357437553);
  expect_as_in_r("pchisq(0.5, 1)", chi_square_share_below(0.5, 1), 0.520499877813047);
  expect_as_in_r("pchisq(10, 4)", chi_square_share_below(10, 4), 0.959572318005487);
  expect_as_in_r("pchisq(120, 100)", chi_square_share_below(120, 100), 0.915593318906308);
  expect_as_in_r("qchisq(0.01, 1)", chi_square_quantile(0.01, 1), 0.000157087857909702);
  expect_as_in_r("qchisq(0.975, 6)", chi_square_quantile(0.975, 6), 14.4493753354479);
  expect_as_in_r("qchisq(0.999, 100)", chi_square_quantile(0.999, 100), 149.449252779039);
}
