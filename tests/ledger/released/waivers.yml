# Blocked steps that a person has accepted. Add with `questwalk ledger waive`; delete an entry to end it.
- page: pages/_quests/0001/gamma.md
  steps:
  - '0020'
  by: A maintainer
  reason: needs an account
  date: '2027-01-08'
