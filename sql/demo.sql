-- Which customers cancel? The accounts are made up.
.load build/vs
.mode box
.import --csv sql/accounts.csv accounts
CREATE TABLE churn AS SELECT vs_fit('accounts', 'cancelled', 'yes') AS model;

.print Which customers in sql/accounts.csv cancel? Those who meet one of these rules:
SELECT description, predicts, positives AS cancelled, negatives AS stayed FROM churn, vs_rules(model);

.print
.print On rows that the rules have not seen, beside the baseline of always saying no:
SELECT round(accuracy, 2) AS accuracy, round(baseline, 2) AS baseline,
       round(precision, 2) AS precision, round(recall, 2) AS recall
FROM churn, vs_evaluate(model, 'accounts', 'folds=5');

.print
.print The rules as SQL:
.mode list
.headers off
SELECT vs_sql(model, 'plain') FROM churn;
