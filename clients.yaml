# The clients of jobs/ads-weekly.yaml. These three are samples: their figures are synthetic, and
# cover 2026-12-21 to 2027-01-03. See docs/ads.md for each key.
- name: sample-outdoor
  title: Sample Outdoor Store
  email: reports@outdoor.example
  subject: Your weekly advertising report
  language: en
  timezone: America/New_York
  currency: USD
  exports: exports/sample-outdoor
  conversion: purchase
  meta_account: "" # such as act_123456, to read Meta's API instead of an export

- name: sample-chocolaterie
  title: Chocolaterie Exemple
  email: rapports@chocolaterie.example
  subject: Votre rapport publicitaire hebdomadaire
  language: fr
  timezone: Europe/Paris
  currency: EUR
  exports: exports/sample-chocolaterie

- name: sample-dental
  title: Sample Dental Clinic
  email: reports@dental.example
  subject: Your weekly advertising report
  language: en
  timezone: Europe/London
  currency: GBP
  exports: exports/sample-dental
  conversion: lead
