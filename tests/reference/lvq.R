# Results of R's `class` package, for tests/test_lvq_reference.py. From this folder: Rscript lvq.R
library(class)

save <- function(table, name) {
  write.csv(format(table, digits = 17, trim = TRUE), name, row.names = FALSE, quote = FALSE)
}

# Three overlapping classes, so that every branch of every rule is taken many times.
set.seed(1)
n <- 90
label <- factor(rep(0:2, length.out = n))
x <- round(matrix(rnorm(n * 5), n) + cbind(diag(3), 0, 0)[label, ] * 1.5, 3)
save(data.frame(label, format(x, nsmall = 3, trim = TRUE)), "samples.csv")

# The first nine samples are the start. `class` draws its order as sample() does here.
start <- list(x = x[1:9, ], cl = label[1:9])
steps <- 900
set.seed(2)
writeLines(strwrap(paste(sample(n, steps, TRUE) - 1, collapse = " "), 100), "order.txt")

# `class` tests its window on squared distances: 2w / (1 + w²) is the textbook's w.
win <- 2 * 0.3 / (1 + 0.3^2)
rules <- list(
  lvq1 = function() lvq1(x, label, start, steps, alpha = 0.03),
  olvq1 = function() olvq1(x, label, start, steps, alpha = 0.3),
  lvq2.1 = function() lvq2(x, label, start, steps, alpha = 0.03, win = win),
  lvq3 = function() lvq3(x, label, start, steps, alpha = 0.03, win = win, epsilon = 0.1)
)
results <- lapply(names(rules), function(rule) {
  set.seed(2)
  data.frame(rule, rules[[rule]]()$x)
})
save(do.call(rbind, results), "prototypes.csv")
