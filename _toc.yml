format: jb-book
root: book/index
parts:
  - caption: Primer
    chapters:
      - file: book/primer/start-here
      - file: book/primer/how-dams-deform
      - file: book/primer/the-data
      - file: book/primer/judging-a-model
      - file: exercises/primer
  - caption: "1. ANFIS and GEP"
    chapters:
      - file: book/anfis-gep/index
      - file: book/anfis-gep/clements
      - file: book/anfis-gep/anfis
      - file: book/anfis-gep/partitions
      - file: book/anfis-gep/gep
      - file: book/anfis-gep/replication
      - file: book/anfis-gep/what-survives
      - file: exercises/anfis-gep
      - file: book/anfis-gep/self-test
  - caption: "2. Ensembles and SHAP"
    chapters:
      - file: book/ssa-ensembles/index
      - file: book/ssa-ensembles/ensembles
      - file: book/ssa-ensembles/augmentation
      - file: book/ssa-ensembles/squirrel-search
      - file: book/ssa-ensembles/shap
      - file: book/ssa-ensembles/replication
      - file: book/ssa-ensembles/what-survives
      - file: exercises/ssa-ensembles
      - file: book/ssa-ensembles/self-test
  - caption: "3. MARS and GMDH"
    chapters:
      - file: book/mars-gmdh/index
      - file: book/mars-gmdh/sliding-block
      - file: book/mars-gmdh/mars
      - file: book/mars-gmdh/gmdh
      - file: book/mars-gmdh/published-equations
      - file: book/mars-gmdh/replication
      - file: book/mars-gmdh/measured-dams
      - file: exercises/mars-gmdh
      - file: book/mars-gmdh/self-test
  - caption: Beyond the papers
    chapters:
      - file: book/beyond/equal-terms
      - file: book/beyond/your-own-dams
      - file: exercises/beyond
      - file: book/beyond/scorecard
  - caption: Reference
    chapters:
      - file: book/reference/teaching-guide
        sections:
          - file: book/reference/lab-sheets
          - file: book/reference/homework
          - file: book/reference/running-a-lab
      - file: book/reference/glossary
      - file: book/reference/api
        sections:
          - file: book/reference/api/anfis
          - file: book/reference/api/gep
          - file: book/reference/api/ensembles
          - file: book/reference/api/squirrel
          - file: book/reference/api/mars
          - file: book/reference/api/gmdh
          - file: book/reference/api/scores
          - file: book/reference/api/dams
          - file: book/reference/api/slopes
          - file: book/reference/api/published
          - file: book/reference/api/studies
          - file: book/reference/api/claims
          - file: book/reference/api/plots
          - file: book/reference/api/explorers
      - file: book/reference/performance
      - file: book/reference/bibliography
